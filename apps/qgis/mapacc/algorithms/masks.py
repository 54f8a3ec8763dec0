"""The algorithms on folders of segmentation masks."""

from .. import inputs, options
from ..algorithm import Algorithm
from ..parameters import Parameter, choice
from ..results import Json, headline_of, sample_and_map
from ..tables import ACCURACY_TABLES, Column, Kind, Table, column
from .compare import difference_headline, difference_numbers, difference_table


def _labels_and_design() -> list[Parameter]:
    return [
        inputs.file("REFERENCE", "Folder of labels", is_folder=True, as_option=True),
        choice("DESIGN", "How the reference was chosen", {"Not stated": None, "Images at random": "random"}),
        *options.rare(
            "REFERENCE_NODATA MAP_NODATA LEGEND RECODE_MAP RECODE_REFERENCE IGNORE", options.FIGURES
        ),
        *inputs.priors(),
    ]


def _images(result: Json) -> list[Column]:
    images = result["images"]
    return [
        column("name", "Image", images, "name", kind=Kind.TEXT),
        column("macro_iou", "Mean IoU", images, "macro_iou", kind=Kind.SHARE),
        column("accuracy", "Pixel accuracy", images, "overall_accuracy", kind=Kind.SHARE),
        column("wrong", "Wrong pixels", images, "wrong_pixels"),
        column("pixels", "Pixels", images, "pixels"),
    ]


class Masks(Algorithm):
    """Pools a folder of predicted masks and one of labels into one error matrix, and gives mean IoU, IoU by
    class and the worst images. Files pair by their names.

    If the images were drawn at random, say so to get confidence limits. An ignore index, such as 255, is
    among the advanced parameters: a reference value that means unlabelled.
    """

    title = "Assess segmentation masks"
    tables = [*ACCURACY_TABLES, Table("IMAGES", "Figures by image", _images)]
    numbers = [
        *sample_and_map("macro_iou", "Mean IoU"),
        *sample_and_map("overall_accuracy", "Pixel accuracy"),
    ]

    def command(self) -> list[str]:
        return ["batch", "--pool"]

    def inputs(self) -> list[Parameter]:
        predictions = inputs.file("PREDICTIONS", "Folder of predictions", is_folder=True)
        return [predictions, *_labels_and_design(), *options.rare("REQUIRE")]

    def headline(self, result: Json) -> str:
        return headline_of(result, "macro_iou", "mean IoU")


class CompareMasks(Algorithm):
    """Tells whether one segmentation model really has a higher mean IoU than another on the same images, or
    whether the difference could be chance. Files pair by their names.
    """

    title = "Compare two segmentation models"
    tables = [difference_table("macro_iou_difference")]
    numbers = difference_numbers("macro_iou_difference", "mean IoU")

    def command(self) -> list[str]:
        return ["compare"]

    def inputs(self) -> list[Parameter]:
        return [
            inputs.file("FIRST", "Folder of the first model's predictions", is_folder=True),
            inputs.file("SECOND", "Folder of the second's", is_folder=True),
            *_labels_and_design(),
        ]

    def headline(self, result: Json) -> str:
        return difference_headline(result, "macro_iou_difference", "mean IoU")
