# The conda route, for Windows or any machine without make:
#   conda env create --file environment.yml
#   conda activate bayesgrid
#   bayesgrid lab notebooks        (to teach)
#   python -m pytest --nbval       (to test)
name: bayesgrid
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - anywidget>=0.9.13
  - beautifulsoup4>=4.13
  - cloudpickle>=3.0
  - contourpy>=1.2
  - ipywidgets>=8.1.5
  - jinja2>=3.1.4
  - jupyter_client>=8.6
  - jupyterlab>=4.4
  - matplotlib-base>=3.10.7
  - mistune>=3.0.2
  - nbclient>=0.10
  - nbconvert-core>=7.16.4
  - nbformat>=5.10.4
  - nbval>=0.11
  - numpy>=2.0
  - openpyxl>=3.1.5
  - packaging>=23.2
  - pandas>=2.2.2
  - pillow>=10.4
  - pygments>=2.18
  - pytest>=8.2
  - pyyaml>=6.0.2
  - scipy>=1.15
  - tqdm>=4.66
  - pip
  - pip:
      - jupyterlab-slideshow>=0.3.4
      - latex2mathml>=3.77
      - ziamath>=0.12
      - --editable .[test]
