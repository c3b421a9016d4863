"""The one write path of tables. Start reading at `changes.carry_out_alone`."""
