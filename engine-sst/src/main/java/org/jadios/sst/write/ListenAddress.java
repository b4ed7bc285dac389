package org.jadios.sst.write;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jadios.AdiosException;
import org.jadios.UsageException;

/** Finds the one IPv4 address on which a writing rank listens: loopback, unless the user names an interface. */
final class ListenAddress {
    private ListenAddress() {}

    /**
     * Returns the address for the value of {@code NetworkInterface}. It asks no name server.
     *
     * @param spansHosts whether the job has ranks on several hosts, which loopback cannot serve
     */
    static InetAddress of(String wanted, boolean spansHosts) {
        List<String> choices = new ArrayList<>();
        InetAddress found = null;
        for (NetworkInterface device : interfaces()) {
            for (InetAddress address : Collections.list(device.getInetAddresses())) {
                if (!(address instanceof Inet4Address)) {
                    continue;
                }
                boolean matches = wanted.isEmpty()
                        ? address.isLoopbackAddress()
                        : wanted.equals(device.getName()) || wanted.equals(address.getHostAddress());
                if (matches && found == null) {
                    found = address;
                }
                if (!spansHosts || !address.isLoopbackAddress()) {
                    choices.add(device.getName() + " (" + address.getHostAddress() + ")");
                }
            }
        }
        String hint = "This host has " + (choices.isEmpty() ? "none" : String.join(", ", choices));
        if (found == null) {
            throw new UsageException("NetworkInterface is '%s', but must name an interface with an IPv4 address. %s"
                    .formatted(wanted, hint));
        }
        if (spansHosts && found.isLoopbackAddress()) {
            throw new UsageException(
                    "the job runs on several hosts, and SST listens only on loopback: set NetworkInterface to an"
                            + " interface that the readers can reach, on a network that you trust. " + hint);
        }
        return found;
    }

    private static List<NetworkInterface> interfaces() {
        try {
            return Collections.list(NetworkInterface.getNetworkInterfaces());
        } catch (SocketException e) {
            throw new AdiosException("cannot list the network interfaces: " + e.getMessage(), e);
        }
    }
}
