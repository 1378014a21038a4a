"""Export the chapters as .ipynb files that JupyterLab shows without any MyST extension."""
