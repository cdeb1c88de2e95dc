# The step {move_batch: LOAD}: one backfill batch joins the load's queue.

- route:
    id: move-batch
    from:
      uri: direct:move-batch              # body: the Attempt, under the load's lock
      steps:
        - bean: {ref: backfills, method: nameLoad}
        # No row while the last batch is still waiting, or when none is left.
        - to:
            uri: "sql:classpath:dev/tidemark/control/next-backfill-batch.sql"
            parameters: {outputHeader: due}
        # The batch joins the queue and backfill.moved is logged, in one transaction.
        - split:
            method: {ref: backfills, method: "moves(${body}, ${header.due})"}
            stopOnException: true
            steps:
              - to: direct:batch
