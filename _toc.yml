format: jb-book
root: chapters/index
parts:
  - caption: The course
    numbered: true
    chapters:
      - file: chapters/01-best-line
      - file: chapters/02-margins
      - file: chapters/03-duality
      - file: chapters/04-soft-margin
      - file: chapters/05-smo
      - file: chapters/06-kernels
      - file: chapters/07-tensorflow
  - caption: For teachers
    chapters:
      - file: chapters/teaching
      - file: chapters/homework
  - caption: For reference
    chapters:
      - file: chapters/notation
      - file: chapters/refresher
      - file: chapters/glossary
      - file: chapters/svmlib
      - file: chapters/references
