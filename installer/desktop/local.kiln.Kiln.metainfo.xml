<?xml version="1.0" encoding="UTF-8"?>
<!-- An id starts with a domain in reverse, and Kiln has none. -->
<component type="desktop-application">
  <id>local.kiln.Kiln</id>
  <name>Kiln</name>
  <summary>Run, check and tune OpenCL kernels with no host code</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Kiln is a workbench for OpenCL. Open a kernel, press Run, and see the data and the timing on any device, on this
      machine or on a server. A kernel that crashes or hangs costs only its run.
    </p>
    <ul>
      <li>An editor with errors as you type, completion and a live mode</li>
      <li>Tables, pictures, plots and differences of buffers</li>
      <li>Checks for overruns, races and uninitialised values, and a debugger for one work-item</li>
      <li>Benchmarks, a timeline, and a tuner that verifies each variant</li>
    </ul>
  </description>
  <launchable type="desktop-id">kiln.desktop</launchable>
  <provides>
    <binary>kiln</binary>
    <mediatype>application/x-kiln-workspace</mediatype>
    <mediatype>text/x-opencl-src</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
