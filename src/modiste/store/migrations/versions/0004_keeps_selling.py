"""SKUs that are on sale whatever their count."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("skus", sa.Column("keeps_selling", sa.Boolean(), nullable=True))
