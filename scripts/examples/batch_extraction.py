"""Extract the features of several pair files, each to a Parquet file.

python scripts/examples/batch_extraction.py examples/train.csv examples/test.csv --into build
"""

import argparse
from pathlib import Path

import pairlens


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("files", nargs="+", type=Path)
    options.add_argument("--into", type=Path, required=True, help="the folder to write to")
    arguments = options.parse_args()

    arguments.into.mkdir(parents=True, exist_ok=True)
    for file in arguments.files:
        output = arguments.into / f"{file.name}.parquet"
        rows = pairlens.extract_file(file, output, features="classic", n_jobs=-1)
        print(f"{output}: {rows:,} rows")


if __name__ == "__main__":
    main()
