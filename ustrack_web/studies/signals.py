"""What later apps may want to hear about."""

from django.dispatch import Signal

# Sent on commit, with `scan`, when its millimetres per pixel have changed.
scale_changed = Signal()

# Sent with `patient` inside the transaction that deletes it, while all its rows are still there.
patient_deleting = Signal()
