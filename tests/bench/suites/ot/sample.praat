form Estimate
    sentence path
endform
Read from file: path$
Reset all rankings: 100
To output Distributions: 10000, 2.0
