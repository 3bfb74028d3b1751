<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-life-rle">
    <comment>Life pattern (RLE)</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.rle"/>
  </mime-type>
  <mime-type type="text/x-life-plaintext">
    <comment>Life pattern (plaintext)</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.cells"/>
  </mime-type>
  <mime-type type="text/x-life-lif">
    <comment>Life pattern (Life 1.05 or 1.06)</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.lif"/>
    <glob pattern="*.life"/>
  </mime-type>
  <mime-type type="text/x-life-macrocell">
    <comment>Life pattern (macrocell)</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.mc"/>
  </mime-type>
  <mime-type type="application/x-life-gzip">
    <comment>Life pattern (gzipped)</comment>
    <sub-class-of type="application/gzip"/>
    <glob pattern="*.rle.gz"/>
    <glob pattern="*.mc.gz"/>
    <glob pattern="*.cells.gz"/>
    <glob pattern="*.lif.gz"/>
  </mime-type>
</mime-info>
