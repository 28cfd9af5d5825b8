import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from measuring.meshes import write_ply, write_stl
from walkon import InputError
from walkon.formats.reading import read_figure
from walkon.rig.surface import Surface

# A unit square and a triangle of half its area.
TEXTS = {
    "obj": "# a\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nvn 0 0 1\nf 1//1 2//1 \\\n3//1 4//1\nf -1 1 2\n",
    "ply": "ply\nformat ascii 1.0\ncomment é\nelement vertex 5\nproperty float x\nproperty float y\nproperty float z\n"
    "element face 2\nproperty list uchar int vertex_indices\nproperty uchar flag\nend_header\n"
    "0 0 0\n1 0 0\n1 1 0\n0 1 0\n0 0 1\n4 0 1 2 3 7\n3 4 0 1 7\n",
    "stl": "solid a\n"
    + "".join(
        "facet normal 0 0 0\nouter loop\n"
        + "".join(f"vertex {' '.join(at)}\n" for at in corners)
        + "endloop\nendfacet\n"
        for corners in (("000", "100", "110"), ("000", "110", "010"), ("001", "000", "100"))
    )
    + "endsolid a\n",
}


@pytest.mark.parametrize("suffix", TEXTS)
@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("latin-1", "\r")]
)
def test_text_meshes_as_people_save_them(tmp_path, suffix, encoding, line_end):
    (path := tmp_path / f"é a.{suffix.upper()}").write_bytes(TEXTS[suffix].replace("\n", line_end).encode(encoding))
    figure = read_figure(path)
    assert Surface.of(figure).areas().sum() == pytest.approx(1.5)
    assert figure.stated.counts["vertices"] == 5


def test_an_obj_keeps_its_colours_and_its_picture(tmp_path):
    Image.new("RGB", (2, 2), "red").save(tmp_path / "my skin.png")
    (tmp_path / "a.mtl").write_text("newmtl Skin\nmap_Kd my skin.png\nnewmtl shirt\nKd 0 0 1\n")
    (tmp_path / "a.obj").write_text(
        "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nvt 0 0\nvt 1 1\nusemtl skin\nf 1/1 2/2 3/1\nusemtl shirt\nf 3 2 1\n"
    )
    skin, shirt = read_figure(tmp_path / "a.obj").skin.parts
    assert skin.mesh.material.texture.mime_type == "image/png"
    assert sorted(skin.mesh.uvs.tolist()) == [[0, 1], [0, 1], [1, 0]]
    assert shirt.mesh.colors.tolist() == [[0, 0, 1]] * 3


@pytest.mark.parametrize(
    ("suffix", "old", "new", "words"),
    [
        ("obj", "f -1 1 2", "f 9 1 2", "a face uses vertex 9"),
        ("obj", "v 1 1 0", "v 1 nan 0", "a.obj:4: "),
        ("ply", "vertex 5", "vertex 999999999999", "the limit is"),
        ("ply", "face 2", "face 3", "cut short"),
        ("ply", "3 4 0 1", "3 5 0 1", "beyond them"),
        ("stl", "endsolid a", "", "cut short"),
    ],
)
def test_faults_are_named(tmp_path, suffix, old, new, words):
    (path := tmp_path / f"a.{suffix}").write_text(TEXTS[suffix].replace(old, new))
    with pytest.raises(InputError, match=words):
        read_figure(path)


@given(st.sampled_from([*TEXTS, write_ply, write_stl]), st.integers(0, 400), st.integers(0, 9), st.binary(max_size=6))
def test_a_damaged_mesh_is_read_or_refused(tmp_path_factory, kind, at, cut, patch):
    path = tmp_path_factory.getbasetemp() / f"damaged.{kind if kind in TEXTS else kind.__name__[-3:]}"
    path.write_text(TEXTS[kind]) if kind in TEXTS else kind(path, np.eye(3), np.array([(0, 1, 2), (2, 1, 0)]))
    data = path.read_bytes()
    path.write_bytes(data[: at % len(data)] + patch + data[at % len(data) + cut :])
    try:
        figure = read_figure(path)
    except InputError as error:
        figure = None
        named = error.source
    assert np.isfinite(Surface.of(figure).points).all() if figure else named == str(path)
