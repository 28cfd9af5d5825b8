"""`python -m walkon`."""

from walkon.cli.main import program

if __name__ == "__main__":
    program()
