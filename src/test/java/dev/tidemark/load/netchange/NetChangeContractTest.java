package dev.tidemark.load.netchange;

import dev.tidemark.load.KindContract;

class NetChangeContractTest extends KindContract {
    @Override
    protected String load() {
        return "kind: net-change\nsource: erp\ntable: item\nbatch_size: 2\nexports: [{target: dw.item}]";
    }

    @Override
    protected void createSource() {
        super.createSource();
        tidemark("capture", "install", "items");
    }

    /** The first run is a refresh, which is one batch. */
    @Override
    protected Result runFiveBatches() {
        tidemark("run", "items");
        return super.runFiveBatches();
    }
}
