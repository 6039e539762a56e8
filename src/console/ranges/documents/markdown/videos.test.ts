import { expect, test } from 'vitest';
import { playerFor } from './videos.ts';

test.each([
  ['youtube', 'a-B_1', 'https://www.youtube-nocookie.com/embed/a-B_1'],
  ['youtube', 'https://www.youtube.com/watch?v=a-B_1&t=30s', 'https://www.youtube-nocookie.com/embed/a-B_1'],
  ['youtube', 'https://youtu.be/a-B_1?si=x', 'https://www.youtube-nocookie.com/embed/a-B_1'],
  ['vimeo', '../../1?x="><2', 'https://player.vimeo.com/video/1x2'],
  ['youku', 'https://v.youku.com/v_show/id_XMz.html', 'https://player.youku.com/embed/XMz'],
  ['bilibili', 'https://www.bilibili.com/video/BV1x/', 'https://player.bilibili.com/player.html?bvid=BV1x'],
  ['qq', 'v01&autoplay', 'https://v.qq.com/txp/iframe/player.html?vid=v01autoplay'],
  ['source-mp4', 'demo.mp4', undefined],
])('@[%s](%s) plays %s', (type, source, url) => expect(playerFor(type, source)?.url).toBe(url));
