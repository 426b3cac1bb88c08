"""RIPPER (Cohen, 1995), as Weka's JRip has it."""
