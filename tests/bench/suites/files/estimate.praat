form Estimate
    sentence Path
endform
Read from file: path$
To output Distributions: 10000, 2
