package org.jadios.hdf5.encode;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jadios.hdf5.layout.Lookup3;
import org.jadios.storage.ByteBuilder;

/** Collects the HDF5 structures of one commit in memory, each at the address that it will have in the file. */
public final class MetadataBuffer {
    /** HDF5's undefined address. */
    public static final long UNDEFINED = -1;

    private final ByteBuilder bytes = new ByteBuilder();
    private long start;
    private long minimumEnd;

    /** Empties the buffer, for bytes that will be written from the given address on. */
    public void reset(long address) {
        bytes.clear();
        start = address;
        minimumEnd = address;
    }

    /** Returns the address of the buffer's first byte. */
    public long start() {
        return start;
    }

    /** Returns the address that the next byte will have. */
    public long address() {
        return start + bytes.size();
    }

    /** Returns the bytes, to append to. */
    public ByteBuilder bytes() {
        return bytes;
    }

    /** Appends elements at a multiple of 8 bytes, and returns their address. */
    public long appendData(byte[] data) {
        bytes.zeros(-address() & 7);
        long address = address();
        bytes.put(data);
        return address;
    }

    /** Starts a structure with its four-letter signature, and returns its address. */
    long begin(String signature) {
        long address = address();
        bytes.put(signature.getBytes(StandardCharsets.ISO_8859_1));
        return address;
    }

    /** Returns HDF5's checksum, Jenkins's lookup3, of the bytes from an address on. */
    int checksumFrom(long address) {
        return Lookup3.of(bytes.view().slice((int) (address - start), (int) (address() - address)));
    }

    /** Ends the structure that starts at an address with its checksum. */
    void appendChecksum(long address) {
        bytes.putInt(checksumFrom(address));
    }

    /** Overwrites 32 bits. */
    void setInt(long address, int value) {
        bytes.view().putInt((int) (address - start), value);
    }

    /** Appends zeros up to an address. */
    void padTo(long address) {
        bytes.zeros(address - address());
    }

    /** Makes sure that the commit will reach an address. */
    void reach(long address) {
        minimumEnd = Math.max(minimumEnd, address);
    }

    /** Pads the bytes to end at a multiple of 8, and returns them. */
    public ByteBuffer finish() {
        padTo((Math.max(minimumEnd, address()) + 7) & -8);
        return bytes.view();
    }
}
