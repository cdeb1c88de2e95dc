# What every kind of load has around its own work: the lock, the batches and their transactions.

- route:
    id: load
    from:
      uri: direct:load                    # body: a StepRun, and under the lock its Attempt
      steps:
        - policy:
            ref: loadLock
            steps:
              # direct:batches below, or one that adds to it: direct:snapshot, direct:file or direct:move-batch
              - routingSlip:
                  method: {ref: batches, method: route}

# `plan` stops here: for a preview the bean reports the waiting work, and gives nothing to split.
- route:
    id: batches
    from:
      uri: direct:batches
      steps:
        - split:
            method: {ref: batches, method: plan}
            stopOnException: true
            steps:
              - to: direct:batch

- route:
    id: batch
    from:
      uri: direct:batch                   # body: a Batch
      steps:
        - doTry:
            steps:
              - to: direct:transaction
            doCatch:
              - exception: [java.lang.Exception]
                steps:
                  # Throws again, unless later batches may go on, as after a bad file.
                  - bean: {ref: batches, method: failed}
        - filter:
            method: {ref: batches, method: isCommitted}
            steps:
              - bean: {ref: batches, method: afterCommit}

# Rows, progress, events and the run's record commit together, on the connection that holds the lock.
- route:
    id: transaction
    from:
      uri: direct:transaction
      steps:
        - policy:
            ref: oneTransaction
            steps:
              - bean: {ref: batches, method: apply}
              - bean: {ref: batches, method: check}
              - bean: {ref: batches, method: record}
