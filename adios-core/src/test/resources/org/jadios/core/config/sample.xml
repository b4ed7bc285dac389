<?xml version="1.0"?>
<adios-config>
  <!-- One operator for all fields -->
  <operator name="tight" type="blosc">
    <parameter key="compressor" value="zstd"/>
    <parameter key="clevel" value="5"/>
  </operator>
  <io name="sim">
    <engine type="BP5">
      <parameter key="SubStreams" value="2"/>
      <parameter key="OpenTimeoutSecs" value="60.0"/>
      <parameter key="AsyncWrite" value="On"/>
      <parameter key="MaxBufferSize" value="16MiB"/>
      <parameter key="SelectSteps" value="1:5"/>
      <parameter key="QueueLimit" value="1"/>
    </engine>
    <transport type="File">
      <parameter key="Library" value="POSIX"/>
    </transport>
    <variable name="température">
      <operation operator="tight">
        <parameter key="clevel" value="7"/>
      </operation>
    </variable>
    <variable name="p">
      <operation type="zstd"/>
    </variable>
  </io>
  <io name="viz">
    <engine type="SSC"/>
  </io>
</adios-config>
