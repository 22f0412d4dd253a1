# For conda and Binder. Packages go in requirements.txt.
# Keep the Python version exact: Binder reads a range as its own, older default.
name: bayes-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pip
  - pip:
      - -r requirements.txt
