def test_benchmark_times_the_real_hook(library, real_probe):
    result = library.json("hook", "benchmark", "--runs", "3")
    assert (result["runs"], result["hints"], result["usable_skills"]) == (3, 3, 15)
