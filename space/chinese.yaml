# The app in 简体中文. A title that begins in Chinese, like "胭脂 Rouge", needs no entry.
labels:
  Line drawing: 线稿
  Sketch: 线稿
  Photo: 照片
  Drop a picture here, or click: 把图片拖到这里，或点击上传
  Or try an example: 或试试示例
  Result: 成品
  Before and after: 前后对比
  Download: 下载
  Film of the painting: 作画过程视频
  Send to: 发送到
  More options: 更多选项
  That did not work: 未能完成
  automatic: 自动
  none: 无
  None: 无
  Several files: 批量处理
  Several files, a video or a GIF: 批量处理、视频或 GIF
  They take the settings above, without the hints.: 沿用上面的设置，不含提示点。
  Format of the pictures: 图片格式
  Paint them all: 全部处理
  Stop: 停止

  Click the result to set a region to: 点击成品，把一个区域设为
  Colour: 颜色
  colour: 颜色
  flower: 花
  leaf: 叶
  ground: 底
  branch: 枝
  bird: 鸟
  rock: 石
  transparent: 透明
  Hints: 提示点
  Undo hint: 撤销提示点
  Clear hints: 清除提示点
  Save hints: 保存提示点
  Load hints: 载入提示点

  Preset: 预设
  Reference: 参考图
  A picture to take the look from. It wins over the preset.: 照这张图的样子画，优先于预设。
  Extract lines: 提取线稿
  "The picture is a photo or a painting: trace it first.": 上传的是照片或画作时，先勾出线稿。
  Close gaps (px): 闭合缺口（像素）
  Breaks in the lines up to this wide hold colour. Unset, it is 1/200 of the side.: 不超过此宽度的断线不会漏色。留空则为边长的 1/200。
  Strength: 强度
  From 0, the input, to 1, the full effect.: 0 为原图，1 为完整效果。
  Seed: 随机种子
  Picks the random strokes and fibres.: 决定随机的笔触和纤维。
  Ground: 底材
  Detail: 细节

  Colour a line drawing of flowers with graded washes, from a preset or after any painting.: 为花卉白描分染设色，可用预设，也可参照任意画作。
  A scheme of traditional pigments.: 传统颜料的配色。
  The texture under the paint. With a reference, auto is silk.: 颜色下面的纹理。有参考图时默认为绢。
  As the preset: 随预设
  Plain: 素底
  Stamens: 点蕊
  Dot the flowers' hearts in opaque colour.: 用不透明的颜色点出花蕊。

  Colour a character sketch in layers, after a picture of the same character or from a preset.: 为角色线稿分层上色，可参照同一角色的彩图，也可用预设。
  Colours for skin, hair, eyes and clothes.: 皮肤、头发、眼睛和衣服的配色。
  Chestnut: 栗色
  Sakura: 樱花
  School: 校服
  Sunflower: 向日葵
  Frost: 冰霜
  Ember: 余烬
  Cocoa: 可可
  Forest: 森林
  Use of the reference: 参考图的用法
  Match a picture of the same character, or borrow any picture's colours.: 与同一角色的图逐处对应，或只借用任意图片的颜色。
  Automatic: 自动
  Match part to part: 逐处对应
  Palette only: 只取配色
  Finish: 上色方式
  How the flats are shaded.: 底色上的阴影怎样画。
  Soft: 柔和
  Cel-shaded: 赛璐璐
  Flat: 平涂
  Tint lines: 线条着色
  Colour the lines after the flats beside them.: 让线条带上旁边底色的颜色。
  A layer for each colour: 每种颜色一个图层
  Splits the flats in the PSD.: 在 PSD 中拆分底色。
  Above 0, varies the preset's hair, eyes and clothes.: 大于 0 时，变换预设的发色、瞳色和衣服。

  Paint a photo in ink, with brushwork and bare paper, and a tint or a seal if you like.: 把照片画成有笔墨、有留白的水墨画，还可以设色、钤印。
  Manner: 笔法
  How the brush is handled.: 怎样用笔。
  How much is left unpainted.: 留出多少空白。
  Tint: 设色
  Colour laid over the ink, never on the void.: 在墨上罩色，不染留白。
  Ink alone: 纯墨
  Seal: 印章
  "The text of a red seal: up to nine characters, or a Latin name.": 印文：最多九个字，或一个拉丁字母的名字。
  Carving: 刻法
  How the seal is cut.: 印章怎样刻。
  What it is painted on.: 画在什么上面。
  Plain white: 纯白

  Give a photo the strokes and colours of a preset, or of any painting.: 让照片带上预设或任意画作的笔触和色彩。
  A painting that the model is tuned for.: 模型专门调校过的画作。
  Van Gogh, The Starry Night: 梵高《星月夜》
  Van Gogh, Harvest in Provence: 梵高《普罗旺斯的收获》
  Hokusai, The Great Wave: 北斋《神奈川冲浪里》
  Monet, Water Lilies: 莫奈《睡莲》
  Munch, The Scream: 蒙克《呐喊》
  Signac, La Calanque: 西涅克《小海湾》
  Marc, The Large Blue Horses: 马尔克《蓝色大马》
  Renoir, Fruits of the Midi: 雷诺阿《南方的水果》
  Turner, Arth from the Lake of Zug: 透纳《楚格湖》
  Dalziel Brothers, Rob Roy in the Crypt: 达尔齐尔兄弟的木刻
  Stroke size: 笔触大小
  Beside the picture. Small takes longer.: 相对于画面。笔触越小越慢。
  From bold strokes to more of the photo.: 从粗放的笔触到更接近照片。
  Keep the colours: 保留原色
  The painting gives only light and strokes.: 只取画作的明暗和笔触。
  Keep the brightness: 保留亮度
  Each area stays as light as it was.: 各处的亮度与原图相同。
  Blend: 混合
  The share of the second style, if given.: 第二种风格所占的比例。
  Second preset: 第二预设
  A style to blend in.: 要混入的风格。
  Second reference: 第二参考图
  A painting to blend in. It wins over the second preset.: 要混入的画作，优先于第二预设。
  Mask: 蒙版
  White keeps the photo, and black is painted.: 白色处保留照片，黑色处作画。
  your own, from danqing tune: 用 danqing tune 做的文件

  Turn a portrait into one piece of paper that a knife, a laser or a Cricut can cut.: 把人像变成连成一片的剪纸，可用刻刀、激光或 Cricut 切出。
  Width (mm): 宽度（毫米）
  Of the finished piece, with its frame.: 成品连同边框的宽度。
  Cutter: 工具
  Sets the narrowest strip and slit.: 决定最细的纸条和刀缝。
  Knife (1 mm): 刻刀（1 毫米）
  Laser (0.6 mm): 激光（0.6 毫米）
  Cricut (1.5 mm): Cricut（1.5 毫米）
  Vinyl (2 mm): 刻字贴（2 毫米）
  Frame: 边框
  What surrounds the figure.: 人物周围的纹样。
  Scalloped oval: 花边椭圆
  Style: 刻法
  How the face is drawn.: 面部怎样表现。
  From 0, plain hair and clothes, to 1, the most cuts.: 0 为头发和衣服不加纹样，1 为刻得最多。
  Paper colour: 纸的颜色
  "As #rrggbb.": "写作 #rrggbb。"
  Crop: 裁切
  Close in on the heads and shoulders, or on the subject.: 只取头肩部或主体。

# Phrases of errors and reports. Each {} stands for a number, a name or a user's words.
messages:
  the file is empty: 文件是空的
  not a picture in any known format: 不是可以识别的图片
  damaged or cut short: 文件已损坏或不完整
  it has no pixels: 没有像素
  No such file or directory: 找不到文件，可能已过期，请重新上传
  over the limit of {} megapixels a frame: 超过每帧 {} 百万像素的上限
  over the limit of {} megapixels: 超过 {} 百万像素的上限
  over the limit of {} frames: 超过 {} 帧的上限
  over the limit of {} hints: 超过 {} 个提示点的上限
  'reading HEIC needs the heic extra: run pip install ".[heic]" in the project folder': 读取 HEIC 需要安装 heic 扩展：请在项目文件夹中运行 pip install ".[heic]"
  this format stops at {} pixels a side; use .png or .tif: 此格式每边最多 {} 像素，请改用 .png 或 .tif
  cannot be written: 无法写入
  not a video, or damaged or cut short: 不是视频，或文件已损坏、不完整
  it holds no video that can be read: 其中没有可以读取的视频
  cut short, after {} of its {} frames: 文件不完整，共 {1} 帧，只读到 {0} 帧
  the video cannot be written as: 视频无法保存为
  a papercut is made from a still picture, not a video: 剪纸需要静态图片，不能用视频
  choose from 1 to {} files: 请选择 1 到 {} 个文件
  open a picture first: 请先打开一张图片
  "is needed and could not be downloaded. Connect to the internet once, or run `hf download {}` elsewhere and copy the Hugging Face cache here.": 是必需的，但无法下载。请联网一次，或在别处运行 `hf download {}`，再把 Hugging Face 缓存复制过来。

  open the picture first, then load its hints: 请先打开图片，再载入它的提示点
  there are no hints to save yet: 还没有可保存的提示点
  not a hint file, which has format_version, width, height and hints: 不是提示点文件，应含有 format_version、width、height 和 hints
  not a hint file in JSON: 不是 JSON 格式的提示点文件
  a name is given twice between one pair of braces: 同一对花括号中有重复的名称
  over {} MB: 超过 {} MB
  format version {} needs a newer danqing: 格式版本 {} 需要更新的 danqing
  lies outside its width and height: 超出了文件记录的宽和高
  lies outside the {} picture: 在 {} 的图片之外
  made for a {} picture, not {}; hints can follow a picture that is resized, but not one that is cropped or turned: 是为 {} 的图片做的，而不是 {}。提示点可以随图片缩放，但不能随之裁切或旋转
  "is not #rrggbb or one of": "不是 #rrggbb，也不是下列之一："
  "is not #rrggbb": "不是 #rrggbb"
  is not one of: 不是下列之一：
  no such setting: 没有这个设置
  Field required: 缺少此项
  Input should be greater than or equal to: 不能小于
  Input should be less than or equal to: 不能大于
  Input should be greater than: 必须大于
  Input should be a valid number, unable to parse string as a number: 必须是数字
  Input should be a valid integer, got a number with a fractional part: 必须是整数
  Input should be a valid integer, unable to parse string as an integer: 必须是整数
  Input should be a finite number: 必须是有限的数
  Input should be a valid list: 必须是列表
  Input should be a valid string: 必须是文字
  List should have at most {} items after validation, not: 最多 {} 项，现在有

  The reference seems to show something else, so only its palette was used.: 参考图画的似乎是别的内容，所以只用了它的配色。

  a seal needs at least one visible character: 印章至少要有一个可见的字
  a seal holds at most {} characters, not: 印章最多 {} 个字，现在有
  a seal holds at most {} words of {} letters each: 印章最多 {} 个词，每词最多 {} 个字母
  the seal's font has no {}; use another character: 印章字体中没有 {}，请换一个字

  "mask: it is {}, and must have the proportions of the picture,": 蒙版为 {}，长宽比必须与图片相同：
  this model has no presets, so it needs a reference: 此模型没有预设，需要参考图
  is not a {} file or one of: 不是 {} 文件，也不是下列之一：
  not a preset from `danqing tune`: 不是 `danqing tune` 做的预设
  it holds something else: 其中是别的内容
  a later danqing made it; upgrade: 它由更新的 danqing 制作，请升级
  its code is damaged: 其中的编码已损坏
  The preset was tuned for another model, so its painting was used untuned. Tune it again.: 此预设是为另一个模型调校的，所以直接用了它的画作。请重新调校。

  "the picture is blank: there is nothing in it to cut": 图片是空白的，没有可剪的内容
  nothing in the picture is large enough to cut at this width: 在这个宽度下，图中的内容都太小，无法剪出
  "mm is too small for the {}: this design needs a width of at least {} mm": 毫米对所选工具太小：此图样至少要 {1} 毫米宽
  mm, one piece. Narrowest strip {} mm. {} cut-outs.: 毫米，连成一片。最细处 {} 毫米，共 {} 处镂空。
  No face was found, so the main subject was cut.: 没有找到人脸，所以剪出了画面主体。
  No face or clear subject was found, so the picture's dark shapes were cut.: 没有找到人脸或明确的主体，所以剪出了图中的深色形状。
  faces were found and cut together.: 张人脸已剪在一起。
  A face loses detail at this size. For the {}, a width of {} mm keeps it.: 这个尺寸下面部会丢失细节。用所选工具，宽 {1} 毫米即可保留。
