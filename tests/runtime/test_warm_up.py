import subprocess
import sys

TOUR = """
import gc
import pairlens
from pairlens._runtime import compiling
from pairlens.pipelines._warm_up import warm_up

def loaded():
    kernels = [item for item in gc.get_objects() if type(item) is compiling._Kernel]
    used = [kernel for kernel in kernels if "compiled" in vars(kernel)]
    return {(own.__name__, str(types)) for own in used for types in own.compiled.signatures}

warm_up()
before, compiling._process.waits = loaded(), True
pairs = [("Pay $5 by Monday. Do not call.", "Pay $6 by Monday."), ("", "Zorblat!")]
long = "We pay the bill on time. " * 50, "They never pay. " * 80
for name in ("similarity", "entailment", "answer"):
    pairlens.load(name).predict([*pairs, long])
    pairlens.compare(*pairs[0], model=name).to_dict()
pairlens.grade(["It is Paris."], ["Paris"])
pairlens.diff(*pairs[0]).to_html()
texts = [text for pair in pairs for text in pair]
pairlens.dedupe(texts)
index = pairlens.Index(texts)
index.add(["One more."])
index.find("Pay $5."), index.match(["Pay $5."], one_to_one=True)
records = [({"name": "Ann Lee", "price": "5"}, {"name": "Anne Lee", "price": "6"})]
pairlens.PairFeatures(fields="all").fit_transform(records)
print(sorted(loaded() - before))
"""


def test_no_job_compiles_after_the_warm_up():
    ran = subprocess.run([sys.executable, "-c", TOUR], capture_output=True, text=True)
    assert ran.stdout == "[]\n", ran.stdout + ran.stderr
