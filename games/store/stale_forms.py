from typing import Any

from django import forms


class ChangesOnlyForm(forms.ModelForm):
    """Saves only what was edited on the page, so an old tab undoes nothing that happened since.

    Each field carries the value that it was shown with. One that comes back without is taken as
    it is, as from a script.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        columns = {field.name for field in self.instance._meta.concrete_fields}
        for name in columns & self.fields.keys() if self.instance.pk else ():
            shown = not self.is_bound or self.add_initial_prefix(name) in self.data
            self.fields[name].show_hidden_initial = shown

    def clean(self) -> dict[str, Any]:
        super().clean()
        for name, field in self.fields.items():
            if field.show_hidden_initial and name not in self.changed_data:
                self.cleaned_data[name] = getattr(self.instance, name)
        return self.cleaned_data
