# A file load, under its lock: one exchange a file. Rows pass as one lazy stream, from camel-csv into COPY.
- route:
    id: file
    from:
      uri: direct:file                    # body: an Attempt
      steps:
        - split:
            method: {ref: batches, method: plan}
            stopOnException: true
            steps:
              - to: direct:file-batch

- route:
    id: file-batch
    from:
      uri: direct:file-batch              # body: a Batch
      steps:
        - bean: {ref: files, method: open}
        # A duplicate has no rows to read; nor has a file whose header is refused.
        - filter:
            simple: "${variable.csvFormat} != null"
            steps:
              - toD: "dataformat:csv:unmarshal?lazyLoad=true&csvFormat=#${variable.csvFormat}&recordConverter=#csvRecords"
              - bean: {ref: files, method: feed}
        - to: direct:batch
        # Not after a fault of the warehouse, nor if the file has changed meanwhile: then it stays for the next run.
        - split:
            method: {ref: files, method: parcels}
            stopOnException: true
            steps:
              # The note of a failed file, then the file itself, into done/ or failed/. Each path travels in a header,
              # so that no name is read as part of a URI.
              - toD: "file:/?eagerDeleteTargetFile=false"
        - bean: {ref: files, method: moved}
