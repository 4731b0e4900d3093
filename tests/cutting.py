"""Checks a pattern with Shapely, which shares no code with the product."""

import shapely


def parts(geometry):
    return list(shapely.get_parts(geometry))


def assert_cuttable(loops, size, strip):
    edge, *holes = loops
    paper = shapely.Polygon(edge, holes)
    assert paper.is_valid, shapely.is_valid_reason(paper)  # one piece, and no outlines cross or touch
    assert shapely.box(0, 0, *size).covers(paper)
    # Shrunk by half a strip, a neck would part the paper or join two of its holes. Likewise for the cuts.
    cores = parts(paper.buffer(-strip / 2))
    assert len(cores) == 1, [core.centroid.wkt for core in cores]
    assert len(cores[0].interiors) == len(holes)
    for hole in map(shapely.Polygon, holes):
        cut = hole.buffer(-strip / 2)
        assert len(parts(cut)) == 1 and not cut.is_empty, hole.centroid.wkt
    assert not shapely.Polygon(edge).buffer(strip / 2).interiors
    return paper
