# A run of a snapshot load, under its lock.

- route:
    id: snapshot
    from:
      uri: direct:snapshot                # body: the Attempt
      steps:
        - doTry:
            steps:
              - to: {id: capture, uri: "direct:batches"}
            # Even if the source is down tonight, an earlier posting may still owe its backup.
            doFinally:
              steps:
                - bean: {id: backup, ref: snapshots, method: backUp}
        # Reached only when both succeeded.
        - bean: {id: rotation, ref: snapshots, method: rotate}
