<?xml version="1.0" encoding="UTF-8"?>
<!-- shared-mime-info itself knows .cl files, as text/x-opencl-src. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-kiln-workspace">
    <comment>Kiln workspace</comment>
    <sub-class-of type="application/json"/>
    <icon name="kiln"/>
    <glob pattern="*.kiln"/>
  </mime-type>
</mime-info>
