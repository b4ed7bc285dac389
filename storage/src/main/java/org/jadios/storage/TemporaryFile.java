package org.jadios.storage;

/** A scratch file that is both written and read, and is deleted when it is closed. */
public interface TemporaryFile extends InputFile, ByteTarget {}
