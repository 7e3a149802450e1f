# The same schedule as gla's: four plasticities from 1 down, with 100,000 data at each.
form Learn
    sentence Stem finnish
endform
grammar = Read from file: stem$ + ".OTGrammar"
pairs = Read from file: stem$ + ".PairDistribution"
selectObject: grammar, pairs
Learn: 2, "Symmetric all", 1, 100000, 0.1, 4, 0, "yes", 1
