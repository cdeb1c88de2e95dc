package dev.tidemark.load.snapshot;

import dev.tidemark.load.OneBatchContract;

class SnapshotContractTest extends OneBatchContract {
    @Override
    protected String load() {
        return "kind: snapshot\nsource: erp\ntable: item\ntarget: dw.item\nbackup: {folder: backups}";
    }

    @Override
    protected void createSource() {
        // At noon, so that all of a test's postings have one date.
        clock.set("2024-09-08T10:00:00Z");
        super.createSource();
    }

    @Override
    protected String current() {
        return "dw.item_latest";
    }

    @Override
    protected boolean idleRunWritesNothing() {
        return false;
    }
}
