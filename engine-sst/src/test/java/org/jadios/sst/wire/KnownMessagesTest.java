package org.jadios.sst.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Our frames have the bytes that ADIOS2 2.11 and 2.12 were seen to send. */
class KnownMessagesTest {
    private static String hex(ByteBuffer bytes) {
        return HexFormat.of().formatHex(bytes.array(), bytes.arrayOffset(), bytes.arrayOffset() + bytes.limit());
    }

    @ParameterizedTest
    @CsvSource({
        "QUERY, 02000023086cf383af9fc397",
        "QUERY_RESPONSE, 02000027d02ddad87f49360d",
        "READER_REGISTER, 0200009a40c4fcb4249a0787",
        "WRITER_RESPONSE, 020001bef8bc0f2bf2e16ced",
        "READER_ACTIVATE, 02000019d952f615b60dcc2a",
        "REQUEST_STEP, 0200001afc2958ba4cbc742f",
        "STEP_METADATA, 020000bd9b75bb4fda015d21",
        "RELEASE_STEP, 020000210ee2118818d8303a",
        "WRITER_CLOSE, 020000215e744c4d27560f16",
        "READER_CLOSE, 0200001858bdd7b4b95d2179",
        "READ_REQUEST, 0200004dad3a9da6db8ed1c2",
        "READ_REPLY, 0200003de1904eb953f0b3a6"
    })
    void aFormatHasTheHashOfAdios2s(MessageType type, String id) {
        assertThat(type.recordFormat().id()).hasToString(id);
    }

    @Test
    void aRequestAndItsReplyDifferOnlyInTheChecksum() {
        ReadRequest request = new ReadRequest(0, 0, 32, 0x55ca5c43a560L, 0x55dcf27a02a0L, 0, 4);
        assertThat(hex(request.encode().frame()))
                .isEqualTo("00444d43400000000200004dad3a9da6db8ed1c200000000"
                        + "000000000000000000000000000000002000000000000000"
                        + "60a5435cca550000a0027af2dc5500000000000004000000");
        assertThat(hex(request.replyHeader().frame()))
                .isEqualTo("00444d43600000000200003de1904eb953f0b3a6480000000000000000000000"
                        + "00000000000000002000000000000000a0027af2dc550000" + "28000000000000000400000000000000");
    }

    @Test
    void contactStringsNameAnAddressOrAHost() {
        String contact = "AAMAAJTJ8o3dgQAAATkCmAEAAH/e55DEvrffWA==";
        assertThat(NodeAddress.parse(contact)).isEqualTo(new NodeAddress("127.0.0.1", 33245, 0x58dfb7be));
        assertThat(NodeAddress.contactString(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 33245), 0x58dfb7be))
                .isEqualTo(contact);
        byte[] named = HexFormat.of()
                .parseHex("0002010094c9f28d81660000dee790c41015a815a45bfb67030000000a006c6f63616c686f737400");
        assertThat(NodeAddress.parse(Base64.getEncoder().encodeToString(named)))
                .isEqualTo(new NodeAddress("localhost", 26241, 0x15a81510));
    }
}
