"""Prints the table of sizes in docs/annual.md. It needs `pip install 'tokenizers<0.23'`."""

import re
import time
from statistics import mean

from tokenizers import Tokenizer

from gen_tasks.core.jsontext import to_text
from gen_tasks.suite.suite import Suite

OPERATION = re.compile(r" [-+*/] |[a-z]\(")


def main():
    tokenizer = Tokenizer.from_pretrained("openai-community/gpt2")

    def tokens(values):
        return sum(len(tokenizer.encode(to_text(value))) for value in values)

    print("| Level | Documents | Tokens to read | Operations | Tokens to reply | CPU seconds to generate |")
    print("| --- | --- | --- | --- | --- | --- |")
    for level in range(1, 11):
        suite = Suite(7, 100 if level <= 5 else 20, rulebook="annual", levels=[level])
        started = time.process_time()
        items = list(suite)
        seconds = (time.process_time() - started) / len(items)
        sizes = []
        for task, answer in items:
            if programs := suite.rulebook.programs(suite.rulebook.read(task)):
                read = [{key: one[key] for key in one if key != "id"} for one in task["documents"]]
                operations = len(OPERATION.findall("\n".join(programs)))
                sizes.append(
                    (len(read), tokens(read + task["references"]), operations, tokens([answer["expected"]]))
                )
        means = " | ".join(f"{mean(column):,.0f}" for column in zip(*sizes, strict=True))
        print(f"| {level} | {means} | {seconds:.3f} |", flush=True)
    print(f"\nThe rulebook's text: {len(tokenizer.encode(suite.rulebook_text)):,} tokens")


if __name__ == "__main__":
    main()
