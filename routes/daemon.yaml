# How a tick becomes a run:
#
#   tick-<job>.<n> (Quartz) --+-> job-<job> -> a row of tidemark.queue -> queue -> turn -> direct:run (job.yaml)
#   sweep (ticks still owed) -+                 ^
#                                               +-- files (triggers.yaml), `then`, and `run` through JMX
#
# Every daemon has all these routes. They agree through the warehouse alone: see control/queue.sql.

# One route for each cron expression of a job. Quartz keeps nothing: its store is in memory.
- routeTemplate:
    id: tick
    parameters: [{name: job}, {name: trigger}, {name: cron}, {name: zone}]
    from:
      uri: "quartz:ticks/{{trigger}}?cron=RAW({{cron}})&trigger.timeZone=RAW({{zone}})"
      steps:
        - to: "direct:job-{{job}}?block=false&failIfNoConsumers=false"

# The route job-<job>. It is stopped while the job is paused, and stopping it through JMX pauses the job.
# tidemark.tick queues a tick once, however many daemons bring it, and merges it into one that is still waiting.
- routeTemplate:
    id: job
    parameters: [{name: job}]
    route:
      routePolicyRef: pausing
      from:
        uri: "direct:job-{{job}}"
        steps:
          - doTry:
              steps:
                - setBody: {constant: "{{job}}"}
                - bean: {ref: ticks, method: arguments}
                - to: "sql:select tidemark.tick(:#job, :#at::timestamptz, :#following::timestamptz)?dataSource=#pool"
              doCatch:
                - exception: [java.lang.Exception]
                  steps:
                    # The tick stays owed, and the sweep brings it again.
                    - bean: {ref: faults, method: "handleException(${exception})"}

- route:
    id: queue
    autoStartup: false
    from:
      uri: "sql:select id, name from tidemark.claimable order by id"
      parameters: {dataSource: "#pool", initialDelay: 0, delay: 200, exceptionHandler: "#faults"}
      steps:
        - setBody:
            method: {ref: turns, method: "offer(${body[id]}, ${body[name]})"}
        - filter:
            simple: "${body} != null"
            steps:
              - wireTap: {uri: "direct:turn", executorService: turnThreads}

# An entry whose run died is claimable again, so failover takes this same route, and resumes that run.
- route:
    id: turn
    from:
      uri: direct:turn                    # body: a Turn
      steps:
        - doTry:
            steps:
              - filter:
                  simple: "${body.claim}"
                  steps:
                    # Sends the run to direct:run. Then closes the entry, and queues the job that `then` names.
                    - process: {ref: serve}
            doCatch:
              - exception: [java.lang.Throwable]
                steps:
                  - bean: {ref: faults, method: "handleException(${exception})"}
            doFinally:
              steps:
                - bean: {ref: turns, method: end}

- route:
    id: sweep
    autoStartup: false
    from:
      uri: timer:sweep
      parameters: {delay: 0, period: 500, exceptionHandler: "#faults"}
      steps:
        - bean: {ref: jobRoutes, method: followConfiguration}
        - bean: {ref: ticks, method: declare}
        - bean: {ref: jobRoutes, method: followPauses}
        - split:
            method: {ref: ticks, method: owed}
            steps:
              - toD: {uri: "direct:job-${body}?block=false&failIfNoConsumers=false"}
        - bean: {ref: turns, method: abandonLost}
        - bean: {ref: staleness, method: check}
        - bean: {ref: daemon, method: swept}

- route:
    id: prune
    autoStartup: false
    from:
      uri: timer:prune
      parameters: {delay: 0, period: 1000, exceptionHandler: "#faults"}
      steps:
        - bean: {ref: pruning, method: prune}

# Starts a round of direct:notify (notify.yaml) for each receiver with alerts that are due, and waits for none.
- route:
    id: alerts
    autoStartup: false
    from:
      uri: timer:alerts
      parameters: {delay: 0, period: 500, exceptionHandler: "#faults"}
      steps:
        - process: {ref: sendAlerts}
