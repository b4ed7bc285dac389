---
# The same as sample.xml
- IO: "sim"
  Engine:
    Type: BP5
    SubStreams: 2
    OpenTimeoutSecs: 60.0
    AsyncWrite: On
    MaxBufferSize: 16MiB
    SelectSteps: 1:5
    QueueLimit: 1
  Transports:
    - {Type: File, Library: POSIX}
  Variables:
    - Variable: température
      Operations:
        - Type: blosc
          compressor: zstd
          clevel: 7
    - Variable: p
      Operations:
        - {Type: zstd}
- IO: viz
  Engine:
    Type: SSC
