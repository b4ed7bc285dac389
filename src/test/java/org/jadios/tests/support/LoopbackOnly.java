package org.jadios.tests.support;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * A network namespace that has loopback and no way out. ADIOS2's SST looks up outside hosts and listens on all interfaces, so
 * it is only ever run in here or on the test cluster. The namespace ends with this JVM at the latest.
 */
public final class LoopbackOnly implements AutoCloseable {
    private final Process holder;

    /** Creates the namespace, or skips the test if this machine allows none. */
    public LoopbackOnly() throws IOException {
        Tools.onPath("nsenter");
        holder = new ProcessBuilder(
                        Tools.onPath("unshare").toString(),
                        "--map-root-user",
                        "--net",
                        "sh",
                        "-c",
                        "\"$0\" link set lo up && echo up && exec cat",
                        Tools.onPath("ip").toString())
                .redirectErrorStream(true)
                .start();
        String answer = holder.inputReader(StandardCharsets.UTF_8).readLine();
        Tools.require("up".equals(answer), "no network namespace can be made: " + answer);
    }

    /** Returns the words that run a command inside. Each part is a word, or a collection of words. */
    public List<String> run(Object... parts) {
        List<String> words = new ArrayList<>(List.of(
                "nsenter", "--target", Long.toString(holder.pid()), "--user", "--net", "--preserve-credentials"));
        for (Object part : parts) {
            (part instanceof Collection<?> many ? many : List.of(part)).forEach(word -> words.add(word.toString()));
        }
        return words;
    }

    @Override
    public void close() {
        holder.destroyForcibly().onExit().join();
    }
}
