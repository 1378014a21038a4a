"""The labs and the exercises' checks, in a folder for each chapter.

svmlib finds them by the names of their files, so no list of them is kept. In a chapter's folder:

    lab_soft_margin.py    holds the lab called "soft-margin"
    checks*.py            hold any number of checks
    any other file        supports those
"""
