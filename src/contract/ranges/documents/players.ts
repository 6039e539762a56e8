/** The video sites that a document can embed, which are the only frames that the console's pages may have. */
export const PLAYERS = new Map<string, [site: string, addressBeforeId: string]>([
  ['youtube', ['YouTube', 'https://www.youtube-nocookie.com/embed/']],
  ['vimeo', ['Vimeo', 'https://player.vimeo.com/video/']],
  ['youku', ['Youku', 'https://player.youku.com/embed/']],
  ['bilibili', ['Bilibili', 'https://player.bilibili.com/player.html?bvid=']],
  ['qq', ['Tencent Video', 'https://v.qq.com/txp/iframe/player.html?vid=']],
]);
