/** Lets every promise that can go on do so. */
export const settle = () => new Promise(setImmediate);

class Socket {
  OPEN = 1;
  readyState = 0;
  sent = [];

  send(text) {
    this.sent.push(JSON.parse(text));
  }

  close() {
    this.closed = true;
  }

  say(message) {
    if (this.readyState !== this.OPEN) {
      this.readyState = this.OPEN;
      this.onopen();
    }
    this.onmessage({ data: JSON.stringify(message) });
  }

  drop(code = 1006) {
    this.onclose({ code });
  }
}

/** The server's end of every socket that a `Connection` opens, and time that the test moves. */
export function network(t) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const net = {
    sockets: [],
    answers: true,
    pass: (milliseconds) => t.mock.timers.tick(milliseconds),
    options: {
      answers: async () => net.answers,
      open() {
        net.socket = new Socket();
        net.sockets.push(net.socket);
        return net.socket;
      },
    },
  };
  return net;
}
