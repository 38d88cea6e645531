"""Keys that may stand in a page."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("keys", sa.Column("origins", sa.Text(), nullable=True))
    op.add_column("keys", sa.Column("signing_secret", sa.Text(), nullable=True))
