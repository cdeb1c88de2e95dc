# Sends one receiver its waiting alerts, oldest first. Each receiver has an exchange and a thread of its own.

- route:
    id: notify
    from:
      uri: direct:notify                  # body: a Round, which holds the receiver's lock
      steps:
        - loop:
            doWhile: true
            method: {ref: alerts, method: takeNext}
            steps:
              - doTry:
                  steps:
                    - bean: {ref: alerts, method: send}
                    # Only once the receiver has it: a crash in between sends it twice, and never loses it.
                    - to: "sql:delete from tidemark.alert where id = :#event and filter in (:#in:filters)"
                  doCatch:
                    - exception: [dev.tidemark.notify.Undelivered]
                      steps:
                        - bean: {ref: alerts, method: postpone}
