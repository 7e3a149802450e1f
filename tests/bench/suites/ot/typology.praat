form Exact
    sentence path
endform
Read from file: path$
Measure typology
