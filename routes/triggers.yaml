# How a file becomes a row of tidemark.queue. daemon.yaml goes on from there.
# The consumers only look (noop): a file moves when the warehouse says that it is time, whichever daemon ran it.

# <job or load>.run lands in the folder `triggers`, and moves to queued/.
- routeTemplate:
    id: triggers
    parameters: [{name: folder}]
    from:
      uri: "file:{{folder}}"
      parameters: {noop: true, idempotent: false, sortBy: "file:modified", initialDelay: 0,
                   autoCreate: false, directoryMustExist: true, exceptionHandler: "#faults"}
      steps:
        - filter:
            method: {ref: triggers, method: isReady}
            steps:
              - bean: {ref: triggers, method: take}

# A file in queued/ comes by at every poll, until its run has ended and it moves to done/ or failed/.
- routeTemplate:
    id: triggers-queued
    parameters: [{name: folder}]
    from:
      uri: "file:{{folder}}"
      parameters: {noop: true, idempotent: false, sortBy: "file:modified", initialDelay: 0,
                   autoCreate: false, directoryMustExist: true, exceptionHandler: "#faults"}
      steps:
        - filter:
            method: {ref: triggers, method: isTaken}
            steps:
              - bean: {ref: triggers, method: queue}
              - bean: {ref: triggers, method: answer}

# A file lands in the folder of a file load whose job has `watch`. The run itself waits until the file has settled.
- routeTemplate:
    id: watch
    parameters: [{name: folder}]
    from:
      uri: "file:{{folder}}"
      parameters: {noop: true, idempotent: false, filter: "#newFiles", maxMessagesPerPoll: 1, initialDelay: 0,
                   autoCreate: false, directoryMustExist: true, exceptionHandler: "#faults"}
      steps:
        - bean: {ref: watches, method: queue}
