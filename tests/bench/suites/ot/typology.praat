form Exact
    sentence path
endform
Read from file: path$

# Praat pools constraints of equal rank, and 6.3.07 crashes if it then measures a typology.
count = Get number of constraints
for i to count
    Set ranking: i, 100 - i, 100 - i
endfor
Measure typology
