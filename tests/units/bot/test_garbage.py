from bot.runtime.garbage import GROWTH, LASTING_MINUTES, LONGEST_MINUTES, FullPasses


def test_a_full_pass_waits_for_growth_that_lasts():
    passes, grown = FullPasses(0), GROWTH + 1
    brief = [grown] * (LASTING_MINUTES - 1)
    assert not any(passes.is_due(blocks) for blocks in [*brief, 0, *brief])
    assert passes.is_due(grown)


def test_with_no_growth_one_still_comes():
    passes = FullPasses(0)
    assert [passes.is_due(0) for _ in range(LONGEST_MINUTES)][-2:] == [False, True]
