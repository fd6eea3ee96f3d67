import pairlens

MARKUP = "<script>document.title='x'</script><b>[bold]$\\frac$ &amp;"
LOADED = "images => images.map(image => image.naturalWidth > 0)"


def test_an_evaluation_page_shows_its_plots_and_users_text_as_text(
    open_page, pairs, scores, tmp_path
):
    X, y = [(MARKUP, MARKUP), *pairs], [-50, *scores]
    result = pairlens.evaluate("similarity", X, y, by=[MARKUP] * 91, against="similarity")
    result.to_html(tmp_path / "report.html")
    page = open_page(tmp_path / "report.html")
    assert page.get_by_role("cell", name=MARKUP, exact=True).count() == 3
    assert page.get_by_role("cell", name=f"{result.pearson:.3f}", exact=True).first.is_visible()
    assert page.locator("script, b").count() == 0
    assert page.eval_on_selector_all("img", LOADED) == [True, True]


def test_an_ablation_page_and_a_confusion_matrix_open(open_page, table, answers, tmp_path):
    labels = [MARKUP if answer == "yes" else answer for answer in answers]
    model = pairlens.PairClassifier("precomputed", members=["svm"]).fit(table, labels)
    study = pairlens.ablate(
        model, table, labels, cv=2, families={MARKUP: [3]}, studies="only,curve", repeats=1
    )
    for result, plots in ((study, 2), (pairlens.evaluate(model, table, labels), 1)):
        result.to_html(tmp_path / "report.html")
        page = open_page(tmp_path / "report.html")
        assert page.get_by_role("cell", name=MARKUP, exact=True).first.is_visible()
        assert page.eval_on_selector_all("img", LOADED) == [True] * plots


def test_the_terminal_shows_markup_and_escape_codes_as_text():
    shown = str(pairlens.evaluate("similarity", [("[red]a\x1b[2Jb", "c"), ("d", "e")], [50.5, 1.5]))
    assert "[red]a\\x1b[2Jb" in shown
    assert "\x1b" not in shown


def test_an_evaluation_page_names_its_model_and_data_and_fits_a_phone(
    open_page, pairs, scores, tmp_path
):
    X, y = [*pairs, ("x" * 200, "A long text. " * 30)], [*scores, 55]
    result = pairlens.evaluate("similarity", X, y, name="news.csv")
    result.to_html(tmp_path / "report.html")
    page = open_page(tmp_path / "report.html")
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.locator("h1").inner_text() == "Evaluation of similarity on news.csv"
    assert f"pearson {result.pearson:.3f}" in page.locator("p").first.inner_text()
    worst = page.locator(".cards td").all_inner_texts()
    assert (worst[0], worst[3]) == ("90", f"{55 - result.predictions[90]:.3g}")
    assert page.evaluate(
        "[...document.querySelectorAll('section')].every(s => s.scrollWidth <= s.clientWidth)"
    )
