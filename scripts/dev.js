// The server restarts and the console reloads as their sources change. Machines run on through both.
import './node-version.js';
import { spawn } from 'node:child_process';
import { buildServer, installDependencies, root, run } from './steps.js';

const CONSOLE_PORT = '5173';

installDependencies();
buildServer();
process.env.TILTYARD_URL ??= `http://127.0.0.1:${CONSOLE_PORT}`;
// Vite passes on the API alone, so apps go to the server's own port.
process.env.TILTYARD_APPS_URL ??= `http://*.localhost:${process.env.TILTYARD_PORT ?? 8080}`;

// Any question about packages or a password is asked now, while the terminal is quiet.
run(process.execPath, 'bin/tiltyard.js', 'host', 'install');

const children = [
  ['tsc', '-p', 'tsconfig.node.json', '--watch', '--preserveWatchOutput'],
  [
    process.execPath,
    '--watch-path=dist',
    '--watch-preserve-output',
    '--enable-source-maps',
    'bin/tiltyard.js',
    'serve',
  ],
  ['vite', '--host', '127.0.0.1', '--port', CONSOLE_PORT, '--strictPort', '--clearScreen', 'false'],
].map(([program, ...args]) => spawn(program, args, { cwd: root, stdio: ['ignore', 'inherit', 'inherit'] }));

function stopAll() {
  for (const child of children) child.kill();
}
for (const child of children) child.on('exit', stopAll);
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, stopAll);
