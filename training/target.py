"""Publishing a training's parts, on the terms that stand by then."""

from functools import partial

from engine.models import audience
from engine.models.catalog import Catalog
from engine.models.publishing import publish
from engine.models.records import Model, Part
from engine.models.renaming import rename
from training.watching import Watcher


class Target:
    """The model that is being trained. The host may limit, rename or remove it meanwhile."""

    def __init__(
        self, catalog: Catalog, name: str, wishes: audience.Wishes, watcher: Watcher
    ) -> None:
        self.catalog, self.name, self._wishes = catalog, name, wishes
        self.watcher = watcher
        self.model = catalog.refresh().find(name)

    def publish(self, part: Part) -> Model:
        old, wishes = self.model, self._wishes
        terms = partial(audience.trained, origin=part.origin, wishes=wishes, before=old)
        created = old.created if old else None
        model = publish(self.catalog, self.name, {part.kind: part}, terms, created)
        if model.name != self.name:
            rename(self.catalog, model.name, model.name)
            model = self.catalog.get(model.name)
        expected = wishes.servers or (old.servers if old and not old.settled else None)
        if model.servers != "all" and (remark := audience.remark(model, expected)):
            self.watcher.tell(remark)
        for kind in old.parts.keys() - model.parts.keys() if old else ():
            self.watcher.tell(
                f"The {kind} part of {model.name} had learned from who is left out, and is gone."
            )
        # A wish is granted once, or it would undo what the host does while the next part trains.
        self.model, self.name = model, model.name
        self._wishes = audience.Wishes(None, None, wishes.replaces)
        return model
