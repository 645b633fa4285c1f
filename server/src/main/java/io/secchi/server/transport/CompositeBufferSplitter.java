package io.secchi.server.transport;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.util.concurrent.PromiseCombiner;
import java.nio.ByteBuffer;

/**
 * Hands a large composite buffer to the socket part by part. Flight puts a header on the heap
 * before each batch's vectors, and Netty copies all of a buffer of which any part is on the heap.
 */
final class CompositeBufferSplitter extends ChannelOutboundHandlerAdapter {
  /** For the listening channel, which reads each connection that it accepts. */
  static final ChannelHandler INSTALLER = new Installer();

  /** Below this, a copy is cheaper than the parts are. */
  private static final int LEAST_BYTES = 32 << 10;

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    if (!(message instanceof ByteBuf whole)
        || whole.isDirect()
        || whole.readableBytes() < LEAST_BYTES) {
      ChannelFuture unused = context.write(message, promise);
      return;
    }
    PromiseCombiner parts = new PromiseCombiner(context.executor());
    for (ByteBuffer part : whole.nioBuffers()) {
      parts.add(context.write(Unpooled.wrappedBuffer(part)));
    }
    // The parts only borrow its memory.
    parts.finish(promise.unvoid().addListener(written -> whole.release()));
  }

  @ChannelHandler.Sharable
  private static final class Installer extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object connection) {
      ((Channel) connection).pipeline().addFirst(new CompositeBufferSplitter());
      context.fireChannelRead(connection);
    }
  }
}
