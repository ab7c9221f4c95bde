//! Vectors of meaning.

use super::Words;
use crate::language::phrases;

phrases! {
    for Words;
    meaning_help:
        "An article’s vector stands for what it means. One that has none is ranked by its words and its readers.",
        "文章的向量代表它的含义。没有向量的文章按词语和读者行为排序。";
    computed_vectors: "Embedded by the model", "已由模型生成向量";
    awaited_vectors: "Waiting", "等待中";
    supplied_vectors: "Sent with a vector", "自带向量";
    embedding_order: "The newest articles go first.", "最新的文章优先处理。";
    sentence_model: "This server’s model", "本服务器的模型";
    model_off: "This server was started with the model none.", "本服务器启动时把模型设为了 none。";
    model_disagrees:
        "The model is not used: articles were sent with vectors that are not this model’s, and the two cannot be compared. \
         Send a vector with every article, or delete those vectors with newsvane model forget.",
        "模型未被使用：文章自带的向量不是由这个模型生成的，两者无法比较。请为每篇文章都提供向量，或用 newsvane model forget 删除这些向量。";
    another_model:
        "The model is not used: the server that embeds the articles has another. Give every server the same one.",
        "模型未被使用：负责生成向量的服务器用的是另一个模型。请让所有服务器使用同一个模型。";
    unembeddable: "The model failed on its text, so it is recommended without a vector.", "模型无法处理其文本，推荐时不使用向量。";
}
