package org.jadios.codec.compressor;

import com.github.luben.zstd.util.Native;

/**
 * Loads zstd's native library on a thread of its own. Unpacking it from its jar takes about as long as opening a dataset in
 * a new process, so the two should overlap. The thread is no daemon, so that it never leaves a half-unpacked file.
 */
public final class NativePreloader implements Runnable {
    private static volatile boolean started;

    private NativePreloader() {}

    /** Starts loading, unless that has been done. */
    public static void loadZstd() {
        if (!started) {
            started = true;
            Thread thread = new Thread(new NativePreloader(), "jadios-zstd-loader");
            thread.setDaemon(false);
            thread.start();
        }
    }

    @Override
    public void run() {
        try {
            Native.load();
        } catch (LinkageError e) {
            // The first use of zstd tries again, and reports the failure to its caller.
        }
    }
}
